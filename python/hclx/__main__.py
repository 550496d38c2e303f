import sys

from _hclx import main

sys.exit(main())
