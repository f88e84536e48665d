"""The adversarial figure's settings."""

import param

from sims.setting_group import SettingGroup

DIGIT_OPTIONS = [str(digit) for digit in range(10)]


class AdversarialSettings(SettingGroup):
    topic: param.Selector[str] = param.Selector(
        objects={"Attack": "attack", "Defend": "training", "Overfit": "width"},
        doc="Attack two trained networks, train a network against attacks, or train networks of eight widths.",
    )
    method: param.Selector[str] = param.Selector(
        objects={"PGD": "pgd", "FGSM": "fgsm"},
        doc="PGD takes a new gradient at each step. FGSM takes one, and its steps move further along the same line.",
    )
    epsilon = param.Number(
        0.12,
        bounds=(0, 0.4),
        step=0.01,
        label="Attack strength ε",
        doc="The most that the attack may change a pixel, where blank is 0 and full ink is 1.",
    )
    target: param.Selector[str] = param.Selector(
        objects={"Any other digit": "any"} | {digit: digit for digit in DIGIT_OPTIONS},
        label="Make it read",
        doc="The answer that the attack aims for.",
    )
    sample: param.Selector[str] = param.Selector(
        default="3", objects=DIGIT_OPTIONS, label="Sample digit", doc="The digit on the pad until you draw your own."
    )
    iterations = param.Integer(20, bounds=(1, 40), label="Attack steps", doc="More steps are each smaller.")
    training_epsilon = param.Number(
        0.12,
        bounds=(0, 0.4),
        step=0.01,
        label="Training strength ε",
        doc="The strength of the attacks from which the second network learns.",
    )
    training_count = param.Integer(
        300, bounds=(20, 600), step=10, label="Training digits", doc="All eight networks learn from the same digits."
    )
    label_noise = param.Number(
        0.3, bounds=(0, 0.9), step=0.05, label="Wrong labels", doc="The fraction of training digits with a wrong label."
    )

    work_settings = {"sample"}
