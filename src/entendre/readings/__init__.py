"""Last stage: readings are merged by meaning, calibrated and ranked."""
