"""Draws lambda.png and representations.png from the recipe's files, in its WORK_DIR."""

import csv
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.decomposition import PCA

PAPER = {"accuracy": [78.8, 79.0, 80.6, 80.1, 83.0, 81.8], "bleu": [76.4, 75.7, 74.8, 73.9, 77.6, 76.3]}
LAMBDAS = ["01", "10", "50", "75", "90", "99"]

with open("results.tsv", encoding="utf-8") as file:
    results = {(row["system"], row["metric"]): float(row["value"]) for row in csv.DictReader(file, delimiter="\t")}

figure = Figure(figsize=(8, 3), layout="constrained")
weights = [int(name) / 100 for name in LAMBDAS]
for axes, (metric, title) in zip(
    figure.subplots(1, 2), {"accuracy": "Right formality (%)", "bleu": "BLEU"}.items(), strict=True
):
    axes.plot(weights, [results[f"lambda_{name}", metric] for name in LAMBDAS], "o-", label="here")
    axes.plot(weights, PAPER[metric], "s--", color="grey", label="paper (another corpus)")
    axes.set(xlabel="λ", title=title)
axes.legend()
figure.savefig("lambda.png", dpi=100)

styles = np.array(Path("text/test.styles").read_text(encoding="utf-8").split())
figure = Figure(figsize=(8, 3.6), layout="constrained")
for axes, (name, title) in zip(
    figure.subplots(1, 2), {"recon": "Autoencoder", "joint": "Joint model"}.items(), strict=True
):
    points = PCA(2, random_state=0).fit_transform(np.load(f"outputs/{name}.npy"))
    for style in ("informal", "formal"):
        axes.scatter(*points[styles == style].T, s=4, alpha=0.4, label=style, linewidths=0)
    axes.set(title=title, xticks=[], yticks=[], xlabel="first principal component", ylabel="second")
axes.legend(markerscale=3)
figure.savefig("representations.png", dpi=100)
