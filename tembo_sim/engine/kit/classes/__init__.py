"""The class that a designer extends, and how it is read, laid out and made ready to compile."""
