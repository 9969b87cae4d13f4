"""What gdb loads to debug on the simulator: it stops at hazards, and shows halves as numbers."""

import struct
from typing import Optional

import gdb  # type: ignore[import-untyped]

hazard = gdb.Breakpoint("simulator_hazard", internal=True)
hazard.silent = True


def show_line_of_hazard(event: gdb.StopEvent) -> None:
    """Leaves the simulator's frames, and the toolkit's inline wrappers, for the program's own."""
    if hazard not in getattr(event, "breakpoints", ()):
        return
    frame = gdb.newest_frame()
    while frame and (gdb.solib_name(frame.pc()) or str(frame.name()).startswith(("cuda", "__"))):
        frame = frame.older()
    if frame:
        frame.select()
        gdb.execute("frame")


def from_half(bits: int) -> float:
    return float(struct.unpack("<e", struct.pack("<H", bits))[0])


def from_bfloat16(bits: int) -> float:
    return float(struct.unpack("<f", struct.pack("<I", bits << 16))[0])


# Each of these types is a struct that holds the bits in `__x`.
DECODERS = {"__half": from_half, "__nv_bfloat16": from_bfloat16}


class Number:
    def __init__(self, number: float) -> None:
        self.number = number

    def to_string(self) -> str:
        return f"{self.number:.5g}"


def printer_for(value: gdb.Value) -> Optional[Number]:
    name = (value.type.strip_typedefs().unqualified().tag or "").split("::")[-1]
    return Number(DECODERS[name](int(value["__x"]))) if name in DECODERS else None


gdb.events.stop.connect(show_line_of_hazard)
gdb.pretty_printers.append(printer_for)
