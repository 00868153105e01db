import tensorflow as tf
import tensorflow_recommenders as tfrs


class TwoTowers(tfrs.Model):
    def __init__(self):
        super().__init__()
        self.users = tf.keras.layers.Embedding(8, 4)
        self.movies = tf.keras.layers.Embedding(8, 4)
        self.task = tfrs.tasks.Retrieval()

    def compute_loss(self, features, training=False):
        return self.task(self.users(features["user"]), self.movies(features["movie"]))


with tf.distribute.MirroredStrategy(["GPU:0", "GPU:1"]).scope():
    model = TwoTowers()
    model.compile(optimizer=tf.keras.optimizers.Adagrad(0.1))

ratings = tf.data.Dataset.from_tensor_slices({"user": tf.range(8), "movie": tf.range(8)})
model.fit(ratings.batch(4), verbose=0)
