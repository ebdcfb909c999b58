"""Execute every command of many models through an executor: processes, or with `--dask` a local cluster."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import relmodel


def report(executor):
    models = [relmodel.load(path) for path in sorted(Path(__file__).parent.glob("lending/*.rm"))]
    for result in relmodel.solve_all(models, executor, timeout=60):
        print("ok    " if result.ok else "NOT OK", Path(result.file).name, result.name)


if __name__ == "__main__":
    if "--dask" in sys.argv:
        from distributed import Client, LocalCluster

        with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster) as client:
            report(client.get_executor())
    else:
        with ProcessPoolExecutor() as processes:
            report(processes)
