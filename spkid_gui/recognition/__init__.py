"""From scores to answers: calibration, decisions, live tracking, diarisation and checks on takes."""
