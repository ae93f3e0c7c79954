"""The one recipe path that no public corpus can run."""

import csv
import os
import subprocess

import toy
from commands import BIN, ROOT, write


def test_the_parallel_recipe_fills_table_3_from_a_folder_in_gyafcs_layout(tmp_path):
    for half, domain in enumerate(["Entertainment_Music", "Family_Relationships"]):
        for folder, split in (("train", "train"), ("tune", "valid"), ("test", "test")):
            place = tmp_path / "data/GYAFC_Corpus" / domain / folder
            place.mkdir(parents=True)
            casual, polite = (toy.sentences(split, style)[half::2] for style in ("casual", "polite"))
            write(place / "informal", casual)
            write(place / "formal", polite if folder == "train" else polite[::-1][:3])  # as in GYAFC, not parallel
            for number in range(4 * (folder != "train")):
                write(place / f"formal.ref{number}", polite)
    environment = os.environ | {"QUICK": "1", "GEC": "cat", "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    command = [ROOT / "examples/parallel_transfer/run.sh", tmp_path / "data", tmp_path / "work"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-3000:]
    with open(tmp_path / "work/results.tsv", encoding="utf-8") as file:
        rows = {(row["system"], row["metric"]): float(row["value"]) for row in csv.DictReader(file, delimiter="\t")}
    systems = (
        "copy only_em only_fr translation_only no_self_recon no_cycle no_classifier hybrid hybrid_filter hybrid_gec"
    )
    assert {(f"{domain}_{system}", "gleu") for domain in ("em", "fr") for system in systems.split()} <= rows.keys()
    assert rows["em_copy", "accuracy"] == 0 and rows["fr_copy", "chrf"] > 50
