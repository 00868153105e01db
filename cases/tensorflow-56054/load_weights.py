import tensorflow as tf

layers = tf.keras.layers
if not hasattr(layers, "StringLookup"):
    layers = layers.experimental.preprocessing


class Words(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.lookup = layers.StringLookup()

    def call(self, words):
        return self.lookup(words)


adapted, fresh = Words(), Words()
adapted.lookup.adapt(tf.constant(["cat", "cat", "dog"]))
adapted.save_weights("weights")
fresh.load_weights("weights")
vocabulary = fresh.lookup.get_vocabulary()
assert vocabulary[-2:] == ["cat", "dog"], f"the loaded vocabulary is {vocabulary}"
