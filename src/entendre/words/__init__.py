"""First stage: from text or recogniser output to words."""
