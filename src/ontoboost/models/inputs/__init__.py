"""What A1 and A2 read from files outside the model: word encoders and lexicons."""
