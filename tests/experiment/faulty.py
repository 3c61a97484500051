"""A plug-in method that misbehaves on request. Its files go in ``folder``."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier

from cscbench.steps import counted


class Faulty(BaseEstimator):
    def __init__(self, fault="fine", folder=".", random_state=None):
        self.fault = fault
        self.folder = folder
        self.random_state = random_state

    def fit(self, X, y):
        os.write(1, b"noise on stdout\n")
        if self.fault == "crash":
            signal.raise_signal(signal.SIGSEGV)
        elif self.fault == "exit":
            os._exit(3)
        elif self.fault == "hang":
            helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(900)"])
            Path(self.folder, f"hang-{helper.pid}").touch()
            Path(self.folder, f"hang-{os.getpid()}").touch()
            ctypes.PyDLL(None).sleep(900)  # holds the GIL, as a C library may
        elif self.fault == "wait":
            Path(self.folder, f"wait-{os.getpid()}").touch()
            for step in counted(range(2), "wait"):
                while step and not Path(self.folder, "go").exists():
                    time.sleep(0.02)
        elif self.fault == "slow" and not Path(self.folder, "go").exists():
            time.sleep(0.1)
        self.tree_ = DecisionTreeClassifier(max_features=1, random_state=self.random_state)
        self.tree_.fit(X, y)
        return self

    def predict(self, X):
        return self.tree_.predict(X)
