import sys

from anywarp.cli import main

sys.exit(main())
