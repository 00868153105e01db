import sys

from tfrepro.cli import main

if __name__ == "__main__":
    sys.exit(main())
