from collections.abc import Sequence

def group_cpu(addresses: Sequence[int], shape: Sequence[int], rule: Sequence[float], /) -> None: ...
def group_cuda(
    addresses: Sequence[int],
    shape: Sequence[int],
    rule: Sequence[float],
    device: int,
    stream: int,
    /,
) -> None: ...
def search_ctc(
    address: int, shape: Sequence[int], beam: int, floor: float, /
) -> list[tuple[list[int], list[int], float]]: ...
