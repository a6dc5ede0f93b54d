"""The functions and classes that `tembo_sim` exports."""
