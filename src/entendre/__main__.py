"""`python -m entendre`."""

from entendre.cli import main

if __name__ == "__main__":
    main()
