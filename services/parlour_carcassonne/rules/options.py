"""What a host may choose."""

from parlour import Options


class CarcassonneOptions(Options, frozen=True):
    farmers: bool = True
