"""Programs under each `mpirun` in the folders that MPI_PREFIXES lists, with the wheel installed.

HLO_RUNNER is the path of that tool. All traffic stays in shared memory or on the loopback address.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

HERE = Path(__file__).resolve().parent
TRAIN = [sys.executable, HERE / "train.py", "--steps=5", "--width=64", "--layers=2", "--length=32"]
OPEN_MPI = "--allow-run-as-root --oversubscribe --mca btl self,sm"


@pytest.fixture(params=os.environ["MPI_PREFIXES"].split(":"))
def mpirun(request):
    folder = Path(request.param, "bin")
    is_open_mpi = (folder / "ompi_info").exists()

    def run(processes, *arguments, outlive=False, timeout=600):
        flags = OPEN_MPI.split() if is_open_mpi else ["-iface", "lo"]
        if outlive:  # Launchers usually end the other ranks themselves.
            if is_open_mpi:
                flags += ["--runtime-options", "recoverable"]
            else:  # MPICH's may do so despite -disable-auto-cleanup, so a shell hides the death.
                arguments = ("sh", "-c", '"$@" || sleep 60', "sh", *arguments)
        env = {
            "PATH": f"{folder}:{os.environ['PATH']}",
            "UCX_TLS": "self,sm",
            "XLA_LITE_TIMEOUT": str(timeout),
        }
        command = [folder / "mpirun", *flags, "-n", str(processes), *arguments]
        return subprocess.run(
            command, env=os.environ | env, capture_output=True, text=True, timeout=180, check=False
        )

    return run


@pytest.fixture
def coordinator():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture(scope="module")
def one_process():
    return json.loads(subprocess.check_output(TRAIN))


@pytest.mark.parametrize("processes", [2, 4])
@pytest.mark.parametrize("flags", [[], ["--shard"]])
def test_training_matches_one_process(mpirun, coordinator, one_process, processes, flags):
    done = mpirun(processes, *TRAIN, *flags, f"--coordinator={coordinator}")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    assert report["devices"] == processes
    assert_allclose(report["losses"], one_process["losses"], rtol=2e-6)
    assert report["share_of_state"] == pytest.approx(1 / processes if flags else 1, abs=0.01)


FAULTY = f"""
import os, signal, sys
sys.path.insert(0, {str(HERE)!r})
from train import *
join_processes(sys.argv[1])
mesh = Mesh(np.array(jax.devices()), "i")
def run(collective):
    specs = dict(mesh=mesh, in_specs=P(), out_specs=P(), check_vma=False)
    f = jax.shard_map(lambda x: collective(x, "i"), **specs)
    return jax.jit(f)(np.ones(100000)).block_until_ready()
run(jax.lax.psum)
is_faulty = jax.process_index() == 1
if is_faulty and sys.argv[2] == "killed":
    os.kill(os.getpid(), signal.SIGKILL)
try:
    print("result", run(jax.lax.pmax if is_faulty else jax.lax.psum), flush=True)
except jax.errors.JaxRuntimeError as error:
    print("error", error, flush=True)
time.sleep(2)
os._exit(0)  # JAX would wait minutes for the others to shut down.
"""


@pytest.mark.parametrize("fault, named", [("killed", "rank 1"), ("astray", "runs another program")])
def test_the_others_name_a_faulty_rank(mpirun, coordinator, fault, named):
    done = mpirun(2, sys.executable, "-c", FAULTY, coordinator, fault, outlive=True, timeout=8)
    errors = [line for line in done.stdout.splitlines() if line.startswith("error")]
    assert errors, done.stdout + done.stderr
    assert all(named in line and "all-reduce" in line for line in errors), errors
    assert "result" not in done.stdout


def test_hlo_runner_deals_devices_to_processes(mpirun, tmp_path):
    module = tmp_path / "square.hlo"
    module.write_text("""ENTRY main {
      x = s32[4,4] iota(), iota_dimension=0
      y = s32[4,4] copy(x), sharding={devices=[2,2]0,1,2,3}
      ROOT d = s32[4,4] dot(y, y), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    }""")
    done = mpirun(2, os.environ["HLO_RUNNER"], module, "--num_partitions=4", "--print_literals")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("{14, 14, 14, 14}") == 4
