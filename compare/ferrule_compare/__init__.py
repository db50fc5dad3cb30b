"""The inside of `ferrule-compare`, with no stable interface. It needs only Python 3.9's own library."""
