version: 1
miner: claude
model:
  timeout: 2m
  daily_calls: 2
api:
  format: openai
  url: https://models.example.test/v1
  model: small
  key_env: SHOP_MODEL_KEY
hook:
  corrections: 4
  remind_after: 7
  idle: 45m
github:
  api_url: ""
personal_repository: ""
