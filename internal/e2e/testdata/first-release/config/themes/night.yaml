base: dark
colours:
  blue: "#7aa2f7"
  green: "#9ece6a"
  cyan: "#7dcfff"
  yellow: "#e0af68"
  red: "#f7768e"
  orange: "#ff9e64"
  violet: "#bb9af7"
  paper: "#1a1b26"
  muted: "#565f89"
  border: "#3b4261"
  selected: "#283457"
  rested: "#202330"
