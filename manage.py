#!/usr/bin/env python
from courseapp.cli import main

if __name__ == "__main__":
    main()
