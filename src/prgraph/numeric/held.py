"""Many arrays as one argument. Numba unpacks each array of a call anew, which can outlast a short kernel."""

from typing import Any

from numba import types

from prgraph.numeric.compiling import kernel, structref


@structref.register
class _HeldType(types.StructRef):
    pass


class Held(structref.StructRefProxy):
    """A kernel reads its `contents`."""


structref.define_proxy(Held, _HeldType, ["contents"])


@kernel
def held(contents: Any) -> Any:
    return Held(contents)
