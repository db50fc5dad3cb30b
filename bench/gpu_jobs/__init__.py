"""What `bench/run gpu` launches, and on what. Only compilers.py and nvrtc.py need more than Python and a driver."""
