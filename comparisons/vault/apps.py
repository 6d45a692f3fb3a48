from django.apps import AppConfig


class VaultConfig(AppConfig):
    name = "comparisons.vault"
    label = "vault"  # `comparisons.guard` knows the vault's tables by this prefix
