"""The types of arrays' elements, by the names that scenarios give them."""

_ELEMENTS = {
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
    "bool": "u8",
}


def element_of(dtype: object) -> str | None:
    """Of one of NumPy's types or of torch's."""
    return _ELEMENTS.get(str(dtype).removeprefix("torch."))


def dtype_name_of(element: str) -> str:
    return next(name for name, it in _ELEMENTS.items() if it == element)
