"""What a state is made of: the kinds of part, and their lists in compiled code and in Python."""
