import pytest

import entendre


@pytest.fixture(scope="session")
def model():
    records = [
        {"text": f"{verb} {city}", "intent": verb, "segments": [{"attribute": "city", "start": 5, "end": 9}]}
        for verb in ("book", "find")
        for city in ("Lyon", "Nice", "Metz", "Caen")
    ]
    return entendre.train(records, language="en", vectors="none")
