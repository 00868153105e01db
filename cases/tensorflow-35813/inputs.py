import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import tensorflow as tf

# Switching threads often makes the race likely.
sys.setswitchinterval(1e-6)
start = threading.Barrier(8)


def build(_):
    start.wait()
    return tf.keras.layers.Input(shape=(2,))


# The race shows on the first use of a new Keras graph.
for _ in range(10):
    tf.keras.backend.clear_session()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(build, range(8)))
