"""Plots for the report."""

import base64
import io

from stsbench.evaluation.metrics import Scored

_MOST_POINTS = 1500


def scatter(scored: Scored) -> str:
    """Predicted against gold, as an SVG data URL. A large set is thinned evenly."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    step = 1 + len(scored.gold) // _MOST_POINTS
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "stsbench", "font.size": 9}):
        figure = Figure(figsize=(2.2, 2.2))
        axes = figure.add_axes(
            (0.18, 0.18, 0.79, 0.79), xlim=(-0.2, 5.2), ylim=(-0.2, 5.2), xlabel="Gold", ylabel="Predicted"
        )
        axes.plot([0, 5], [0, 5], color="#999999", linewidth=0.8)
        axes.plot(
            scored.gold[::step],
            scored.system[::step],
            "o",
            color="#1f5fa8",
            alpha=0.3,
            markersize=3.5,
            markeredgewidth=0,
        )
        axes.set(xticks=range(6), yticks=range(6))
        axes.spines[["top", "right"]].set_visible(False)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
