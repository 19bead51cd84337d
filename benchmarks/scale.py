"""Time features and training on 5 and on 50 hours: train-clean-5, repeated under new names.

Usage: python -m benchmarks.scale DATA_DIR
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import measured
from benchmarks.studies import MODEL, Variation

COPIES = (1, 10)


def main(data_dir: Path) -> None:
    with TemporaryDirectory() as folder:
        study = Variation(Path(folder), data_dir, cores=2)
        rows = study.stimuli("train", "quiet")
        hours = rows["duration_s"].astype(float).sum() / 3600
        names = rows[["utterance", "speaker"]]
        for copies in COPIES:
            study.train_on(pd.concat(rows.assign(**(f"{n}-" + names)) for n in range(copies)))
            for stage, until in (("features", "features"), ("training", "")):
                row: dict[str, object] = {"stage": stage, "hours": round(copies * hours, 1)}
                with measured(row):
                    study.make(MODEL, until=until)
                print(row, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
