import tensorflow as tf
import tensorflow_addons as tfa

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    f1 = tfa.metrics.F1Score(num_classes=2, average="micro")

strategy.run(lambda: f1.update_state(tf.eye(2), tf.eye(2)))
score = float(f1.result())
assert score == 1.0, f"the F1 score of perfect predictions is {score}"
