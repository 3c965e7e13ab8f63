"""What the Inspector and Models pages show, as arrays, sentences and charts. `spkid inspect` shows it too."""
