import cuda.tile as ct
import torch


# A block adds up one row, as a tile.
@ct.kernel
def row_sums(rows, sums):
    i = ct.bid(0)
    row = ct.load(rows, (i, 0), (1, 256))
    ct.store(sums, (i,), ct.sum(row, 1))


rows = torch.rand(64, 256, device="cuda")
sums = torch.empty(64, device="cuda")
stream = torch.cuda.current_stream()
ct.launch(stream, (64,), row_sums, (rows, sums))
print(torch.allclose(sums, rows.sum(1)))
