"""A logistic from chance to a ceiling, fitted to many sets of accuracies at once."""

import numpy as np
from scipy.special import expit, logit

_STEPS = 30
_STEP = 1e-5


def logistic(snrs_db: np.ndarray, parameters: np.ndarray, chance: float) -> np.ndarray:
    """Return accuracy (snrs, fits) from parameters (3, fits).

    They are the midpoint in dB, the log of the spread in dB, and the logit of the ceiling's place
    between chance and 1.
    """
    midpoint, log_spread, ceiling = parameters
    rise = expit((snrs_db[:, None] - midpoint) / np.exp(log_spread))
    return chance + (1 - chance) * expit(ceiling) * rise


def snr_for(accuracy: float, parameters: np.ndarray, chance: float) -> np.ndarray:
    """Return the SNRs (fits,) at an accuracy. They are infinite where a curve never has it."""
    midpoint, log_spread, ceiling = parameters
    rise = (accuracy - chance) / ((1 - chance) * expit(ceiling))
    return midpoint + np.exp(log_spread) * logit(np.clip(rise, 0, 1))


def is_step(snrs_db: np.ndarray, parameters: np.ndarray) -> bool:
    """Say whether fewer than two of the SNRs lie on the rise of one fit, with parameters (3,)."""
    rise = expit((snrs_db - parameters[0]) / np.exp(parameters[1]))
    return bool(np.sum((rise > 0.01) & (rise < 0.99)) < 2)


def fit_logistic(
    snrs_db: np.ndarray, accuracy: np.ndarray, tokens: np.ndarray, *, chance: float
) -> np.ndarray:
    """Fit accuracies (snrs, fits) of so many tokens each, and return parameters (3, fits).

    Quiet is an infinite SNR, and measures the ceiling. This is least squares on the arcsine scale,
    where a binomial's variance is constant, by Levenberg-Marquardt steps on all fits at once.
    """
    finite = snrs_db[np.isfinite(snrs_db)]
    width = np.ptp(finite)
    # Very weak priors keep a fit finite when the data are a step or a flat line. With just two
    # points the ceiling cannot be measured, and is held at 1.
    free = len(snrs_db) > 2
    centre = np.array([[finite.mean()], [np.log(4)], [3 if free else 12]])
    pull = np.array([[0.1 / width], [0.2], [0.1 if free else 1e3]])
    angle = np.arcsin(np.sqrt(np.clip(np.nan_to_num(accuracy), 0, 1)))

    def residuals(parameters: np.ndarray) -> np.ndarray:
        misfit = np.arcsin(np.sqrt(logistic(snrs_db, parameters, chance))) - angle
        return np.vstack([2 * np.sqrt(tokens) * misfit, pull * (parameters - centre)])

    def cost(parameters: np.ndarray) -> np.ndarray:
        return np.sum(residuals(parameters) ** 2, axis=0)

    top = logit(np.clip((np.sin(angle).max(axis=0) ** 2 - chance) / (1 - chance), 0.02, 0.98))
    starts = np.array(
        [
            np.broadcast_arrays(midpoint, centre[1, 0], np.where(free, top, centre[2, 0]))
            for midpoint in np.linspace(finite.min(), finite.max(), 9)
        ]
    )
    best = np.argmin([cost(start) for start in starts], axis=0)
    parameters = starts[best, :, np.arange(len(best))].T
    damping = np.full(len(best), 0.1)
    for _ in range(_STEPS):
        now = residuals(parameters)
        slopes = (
            np.array([residuals(parameters + _STEP * e[:, None]) - now for e in np.eye(3)]) / _STEP
        )
        curvature = np.einsum("irf,jrf->fij", slopes, slopes)
        curvature *= 1 + damping[:, None, None] * np.eye(3)
        gradient = np.einsum("irf,rf->fi", slopes, now)
        step = np.linalg.solve(curvature, gradient[..., None])[..., 0].T
        moved = parameters - np.clip(step, -3, 3)
        better = cost(moved) < np.sum(now**2, axis=0)
        parameters = np.where(better, moved, parameters)
        damping *= np.where(better, 0.3, 5)
    return parameters
