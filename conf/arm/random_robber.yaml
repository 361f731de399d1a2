# A deliberately bad arm, to check that harm is found: it moves the robber at random.
random_robber:
  switches: [random_robber]
