function draw({highs, unit}) {
  const names = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
  document.querySelector("#days").replaceChildren(...highs.map((high, day) => {
    const bar = document.createElement("div");
    bar.textContent = `${names[day]} ${high} ${unit}`;
    bar.style.height = `${(high - 15) * 22}px`;
    bar.style.background = `hsl(${(25 - high) * 29} 80% 62%)`;
    return bar;
  }));
}
