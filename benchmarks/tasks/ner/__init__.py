"""Named-entity recognition with a CRF that takes word vectors as features."""
