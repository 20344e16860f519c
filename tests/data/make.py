"""Writes this folder's files, but for the trace, with Python's libraries. Most tables hold 1.5, 2, -3, 4000, 5, 6."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

here = Path(__file__).parent
table = np.array([[1.5, 2, -3], [4000, 5, 6]])

np.save(here / "plain.npy", table.astype("<f4"))
np.save(here / "fortran.npy", np.asfortranarray(table))
np.save(here / "big_endian.npy", table.astype(">f2"))
np.save(here / "cube.npy", np.asfortranarray(np.arange(24, dtype=">i2").reshape(2, 3, 1, 4)))
np.save(here / "large.npy", np.array([1, 2**40, 2**62 + 1]))
np.save(here / "complex.npy", table.astype(complex))
np.savez(here / "one.npz", table)
np.savez_compressed(here / "two.npz", other=np.zeros(2), x=table.T.copy().T)

pd.DataFrame(table).to_csv(here / "pandas.csv")
pd.DataFrame(table, index=["a", "b"], columns=["x", "y", "z"]).rename_axis("name").to_csv(here / "pandas_names.csv")
pd.DataFrame(table, index=pd.date_range("2024-01-01", periods=2)).to_csv(
    here / "pandas_dates.csv", sep=";", decimal=","
)
pd.Series(table.ravel()).to_csv(here / "pandas_series.csv")
pd.DataFrame(table).to_csv(here / "pandas_no_index.csv", index=False)
pd.Series([1.5, None, 3]).to_csv(here / "pandas_gap.csv", index=False, header=False)
np.savetxt(here / "savetxt.dat", table, header="x y z")

inner = io.BytesIO()
with zipfile.ZipFile(inner, "w") as archive:
    archive.writestr("../../k.cu", "__global__ void k() {}")
with zipfile.ZipFile(here / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr("ada_12_3456_work.zip", inner.getvalue())
    archive.writestr("Bo C_7_assignsubmission_file_/k.cu", "__global__ void k() {}")

# Pictures of two rows of three pixels. The samples of the first are 0, 10, 20 and so on.
colours = Image.fromarray(np.arange(0, 240, 10, dtype="u1").reshape(2, 3, 4))
colours.save(here / "rgba.png")
colours.convert("RGB").quantize(6).save(here / "palette.png")
Image.fromarray(np.array([[0, 1, 256], [1000, 40000, 65535]], dtype="u2")).save(here / "deep.png")
