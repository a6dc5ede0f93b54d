"""Users' own code: loading their files, and running their plain, vectorised and compiled policies."""
