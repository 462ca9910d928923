"""The Python worker. It runs beside student code, and shares nothing with the judge but the protocol."""
