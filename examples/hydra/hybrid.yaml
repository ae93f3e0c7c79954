# @package _group_
# For fairseq-hydra-train; docs/fairseq.md has the command. Give paths in full, since hydra changes the working folder.
common:
  user_dir: fairseq_formality
  log_format: simple
task:
  _name: hybrid_transfer
  data: ???
  style_classifier: null  # needed once the data has labelled text
model:
  _name: transformer_hybrid
  base_layers: 0  # fairseq reads this when it saves
criterion:
  _name: hybrid_transfer
  classifier_weight: 0.2
  self_recon_weight: 0.2
  cycle_weight: 0.1
dataset:
  max_tokens: 600
  num_workers: 0
optimizer:
  _name: adam
  adam_betas: (0.9, 0.98)
lr_scheduler:
  _name: inverse_sqrt
  warmup_updates: 400
optimization:
  lr: [0.002]
  max_update: 10000
  clip_norm: 25
checkpoint:
  no_epoch_checkpoints: true
