"""`anywarp emit`, with one more row in the table of Vortex's instructions.

python examples/extending/intrinsic.py --target vortex FILE
"""

import sys

from anywarp.cli import emit
from anywarp.targets.vortex.instructions import INSTRUCTIONS, Encoding

# Device code declares it as: extern "C" __device__ int __anywarp_vortex_vote_all(int);
INSTRUCTIONS["vote_all"] = Encoding(funct7=1, funct3=0, fields="rd rs1 x0", is_uniform=True)

sys.exit(emit.main(sys.argv[1:]))
