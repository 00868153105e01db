"""The names that reporters take for granted, and the packages behind well-known modules."""

_STANDARD = (
    *("collections", "functools", "gc", "itertools", "json", "math", "os", "pickle", "random"),
    *("shutil", "sys", "tempfile", "time"),
)
_TYPING = ("Any", "Callable", "Dict", "List", "Optional", "Text", "Tuple", "Union")
_KERAS_MODULES = ("layers", "models", "optimizers", "losses", "regularizers", "initializers")
_KERAS_LAYERS = (
    *("Dense", "Dropout", "Flatten", "Conv1D", "Conv2D", "MaxPooling2D", "BatchNormalization"),
    *("Embedding", "LSTM", "GRU", "Lambda", "Layer"),
)

IMPORTS = {
    **{name: f"import {name}" for name in _STANDARD},
    "np": "import numpy as np",
    "numpy": "import numpy",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "tf": "import tensorflow as tf",
    "tensorflow": "import tensorflow",
    "tfa": "import tensorflow_addons as tfa",
    "tfp": "import tensorflow_probability as tfp",
    "tfds": "import tensorflow_datasets as tfds",
    "tfrs": "import tensorflow_recommenders as tfrs",
    "snt": "import sonnet as snt",
    **{name: f"from typing import {name}" for name in _TYPING},
    "keras": "from tensorflow import keras",
    "K": "from tensorflow.keras import backend as K",
    **{
        name: f"from tensorflow.keras import {name}"
        for name in (*_KERAS_MODULES, "Input", "Model", "Sequential")
    },
    **{name: f"from tensorflow.keras.layers import {name}" for name in _KERAS_LAYERS},
}

_PACKAGES = {
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "sonnet": "dm-sonnet",
    "yaml": "pyyaml",
}
NEED_A_PACKAGE = ("pd", "plt", "snt", "tfa", "tfds", "tfp", "tfrs")
PLOTTING = ("matplotlib", "seaborn", "plotly", "pylab")


def package_of(module: str) -> str:
    top = module.partition(".")[0]
    return _PACKAGES.get(top, top.replace("_", "-"))
