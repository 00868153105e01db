import tensorflow as tf


class Tower(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.users = tf.keras.layers.Embedding(8, 4)

    def call(self, users):
        return self.users(users)


Tower().summary()
