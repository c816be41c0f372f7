"""The element types of generated shared arrays."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Element:
    name: str
    size: int
    fields: tuple[str, ...] = ()
    definition: str = ""


CHAR = Element("char", 1)
UCHAR = Element("unsigned char", 1)
SHORT = Element("short", 2)
INT = Element("int", 4)
FLOAT = Element("float", 4)
DOUBLE = Element("double", 8)
LONG = Element("long long", 8)
FLOAT2 = Element("float2", 8, ("x", "y"))
FLOAT3 = Element("float3", 12, ("x", "y", "z"))
FLOAT4 = Element("float4", 16, ("x", "y", "z", "w"))
INT2 = Element("int2", 8, ("x", "y"))
INT4 = Element("int4", 16, ("x", "y", "z", "w"))
DOUBLE2 = Element("double2", 16, ("x", "y"))
UCHAR4 = Element("uchar4", 4, ("x", "y", "z", "w"))
SHORT2 = Element("short2", 4, ("x", "y"))
STRUCTS = (
    Element("Complex", 8, ("re", "im"), "struct Complex { float re, im; };"),
    Element("Body", 16, ("x", "y", "z", "mass"), "struct Body { float x, y, z, mass; };"),
    Element("Box", 16, ("x", "y", "w", "h"), "struct __align__(16) Box { int x, y, w, h; };"),
    Element("Ray", 24, ("x", "y", "z", "u", "v", "w"), "struct Ray { float x, y, z, u, v, w; };"),
    Element("Cell", 20, ("rho", "u", "v", "w", "e"), "struct Cell { float rho, u, v, w, e; };"),
    Element("Best", 16, ("score", "index"), "struct Best { double score; int index; };"),
    Element("Edge", 8, ("weight", "from", "to"), "struct Edge { float weight; short from, to; };"),
    Element("Rgb", 3, ("r", "g", "b"), "struct Rgb { unsigned char r, g, b; };"),
)

# Repeats weight the draw.
SCALARS = (FLOAT,) * 6 + (INT,) * 3 + (DOUBLE,) * 3 + (SHORT,) * 2 + (CHAR, UCHAR, LONG)
AGGREGATES = (FLOAT2, FLOAT4) * 3 + (FLOAT3, INT2, INT4, DOUBLE2, UCHAR4, SHORT2) + STRUCTS

# The vector types through which code moves several scalars at once.
VECTORS = {
    FLOAT: (FLOAT2, FLOAT4, FLOAT4),
    INT: (INT2, INT4),
    DOUBLE: (DOUBLE2,),
    SHORT: (SHORT2,),
    UCHAR: (UCHAR4,),
}
