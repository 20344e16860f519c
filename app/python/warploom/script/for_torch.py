"""torch: a tensor that is meant for the GPU stays on the host, where torch's own operations run as usual."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils._device import _device_constructors

from . import torch_cuda
from .libraries import wrap

_MAKERS = {it.__name__ for it in _device_constructors()} & set(dir(torch))
_MAKERS |= {name for name in dir(torch) if name.endswith("_like") and not name.startswith("_")}
_MAKERS |= {"normal", "set_default_device"}


def _kind_of_device(value: object) -> str:
    return str(value).partition(":")[0] if isinstance(value, str | torch.device) else ""


def _on_the_host(value: Any) -> Any:
    return "cpu" if _kind_of_device(value) == "cuda" else value


def _make(plain: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    if "device" in keywords:
        keywords["device"] = "cpu" if isinstance(keywords["device"], int) else _on_the_host(keywords["device"])
    keywords.pop("pin_memory", None)
    return plain(*map(_on_the_host, arguments), **keywords)


@wrap(torch.Tensor, "to")
def _move(plain: Callable[..., Any], tensor: Any, *arguments: Any, **keywords: Any) -> Any:
    """A move between host and GPU makes a copy, which later writes to the first tensor must not change."""
    moved = _make(plain, tensor, *arguments, **keywords)
    target = next(filter(None, map(_kind_of_device, (*arguments, keywords.get("device")))), "")
    if target not in ("cpu", "cuda") or getattr(tensor, "_last_moved_to", "") == target:
        return moved
    moved = moved.clone() if moved is tensor else moved
    moved._last_moved_to = target
    return moved


@wrap(torch.nn.functional, "layer_norm")
def _layer_norm(plain: Callable[..., Any], input: Any, *arguments: Any, **keywords: Any) -> Any:
    """On a GPU torch adds up the gradients of 16-bit weights in float32, and on the host it would lose digits."""

    def widened(value: Any) -> Any:
        return value.float() if getattr(value, "dtype", None) in (torch.float16, torch.bfloat16) else value

    widened_keywords = {name: widened(value) for name, value in keywords.items()}
    return plain(widened(input), *map(widened, arguments), **widened_keywords).to(input.dtype)


@wrap(torch.nn.functional, "scaled_dot_product_attention")
def _attention(plain: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """A script may have asked for a way of working it out that only a GPU has."""
    with sdpa_kernel(SDPBackend.MATH):
        return plain(*arguments, **keywords)


def _as_tf32(tensor: Any) -> Any:
    bits = tensor.detach().view(torch.int32)
    rounded = (bits + 0xFFF + (bits >> 13 & 1) & ~0x1FFF).view(torch.float32)
    return tensor + torch.where(tensor.isfinite(), rounded - tensor, 0).detach()


def _product(plain: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Tensor cores round their sums less often than the host does, and take float32 as tf32 if they are allowed to."""
    types = [getattr(it, "dtype", None) for it in arguments]
    if keywords or len(types) != 2 or types[0] != types[1]:
        return plain(*arguments, **keywords)
    if types[0] == torch.float32 and torch.backends.cuda.matmul.fp32_precision == "tf32":
        arguments = tuple(map(_as_tf32, arguments))
    elif types[0] not in (torch.float16, torch.bfloat16):
        return plain(*arguments)
    return plain(*(it.double() for it in arguments)).to(types[0])


class _Generator(torch.Generator):
    def __new__(cls, device: Any = "cpu") -> Any:
        return super().__new__(cls, _on_the_host(device))


for _name in _MAKERS:
    wrap(torch, _name)(_make)
for _name in ("matmul", "mm", "bmm"):
    wrap(torch, _name)(_product)
    wrap(torch.Tensor, _name)(_product)
wrap(torch.Tensor, "__matmul__")(_product)
for _name in dir(torch.Tensor):
    if _name.startswith("new_"):
        wrap(torch.Tensor, _name)(_make)
torch.Generator = _Generator
torch.Tensor.cuda = lambda tensor, *_, **__: tensor.to("cuda")
torch.Tensor.cpu = lambda tensor, *_, **__: tensor.to("cpu")
torch.Tensor.pin_memory = lambda tensor, *_, **__: tensor.clone()
torch.Tensor.is_cuda = property(lambda _: True)
for _name in torch_cuda.__all__:
    setattr(torch.cuda, _name, getattr(torch_cuda, _name))
