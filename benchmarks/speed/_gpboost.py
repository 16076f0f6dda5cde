"""``_gpboost.py DATA.csv SETTING``: one fit with GPBoost. Prints its seconds and the slope."""

import sys
import time

SETTINGS = {
    "FITC with 50 points, no groups": (False, {"gp_approx": "fitc", "num_ind_points": 50}),
    "FITC with 200 points, no groups": (False, {"gp_approx": "fitc", "num_ind_points": 200}),
    "Vecchia with 10 neighbours, no groups": (False, {"gp_approx": "vecchia", "num_neighbors": 10}),
    "Vecchia with 10 neighbours, and groups": (True, {"gp_approx": "vecchia", "num_neighbors": 10}),
    "exact, and groups": (True, {}),
}
"""Whether there are effects for family, branch and area, and how the spatial process is approximated."""

if __name__ == "__main__":
    import gpboost
    import pandas as pd

    data, (grouped, options) = pd.read_csv(sys.argv[1]), SETTINGS[sys.argv[2]]
    start = time.perf_counter()
    model = gpboost.GPModel(
        group_data=data[["family", "branch", "area"]] if grouped else None,
        gp_coords=data[["longitude", "latitude"]],
        cov_function="matern",
        cov_fct_shape=1.5,
        likelihood="bernoulli_logit",
        **options,
    )
    model.fit(y=data.y, X=data.assign(one=1)[["one", "x"]])
    print(time.perf_counter() - start, model.get_coef().iloc[0, 1])
