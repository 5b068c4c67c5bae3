"""Where every Courtside process starts. It imports the rest, so it can say what is missing."""

import os
import signal
import sys
from importlib import import_module

from courtside_core.errors import REFUSED, CourtsideError
from courtside_ros.signals import STOP_SIGNALS

_ROS_MODULES = ("rclpy", "ament_index_python", "courtside", "std_srvs", "builtin_interfaces")
_EXTRAS = {
    "scipy": "scipy matplotlib",
    "matplotlib": "scipy matplotlib",
    "open3d": "open3d-cpu",
    "skfuzzy": "scikit-fuzzy scipy packaging cryptography",
    "av": "av",
    "cv2": "mujoco opencv-contrib-python",
    "mujoco": "mujoco opencv-contrib-python",
    "onnxruntime": "onnxruntime huggingface-hub",
    "huggingface_hub": "onnxruntime huggingface-hub",
    "xr": "pyopenxr",
    "mediapipe": "mediapipe==0.10.14",
}


def main(module: str = "courtside_cli.commands") -> None:
    # Small matrices gain nothing from BLAS's threads, which spin on cores that play needs.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if module.endswith("_node.node"):
        # Held until the node can act on them; see courtside_ros.main_loop.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        import_module(module).main()
        return
    except ModuleNotFoundError as error:
        missing = str(error.name).partition(".")[0]
        problem = f"the Python module '{missing}' is missing. {_fix_for(missing)}"
    except CourtsideError as error:
        problem = str(error)
    print(f"courtside: {problem}", file=sys.stderr)
    sys.exit(REFUSED)


def _fix_for(module: str) -> str:
    if module in _ROS_MODULES or module.endswith("_msgs"):
        return "Source ROS 2 and your workspace's install/setup.bash, or use ./run."
    wanted = _EXTRAS.get(module, "-r requirements.txt")
    where = "" if module in _EXTRAS else " in Courtside's source folder"
    return f"Run this{where}: {sys.executable} -m pip install {wanted}"
