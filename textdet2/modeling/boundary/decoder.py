"""The attention GRU that spells a word from a row of features (equations 4 to 6).

Shapes: N words, W columns, C channels, T steps, S symbols. Symbol 0 starts and ends a word.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence


class AttentionDecoder(nn.Module):
    """Additive attention over the columns, a GRU cell and a classifier."""

    def __init__(self, channels: int, hidden: int, symbols: int) -> None:
        super().__init__()
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.key = nn.Linear(channels, hidden)
        self.energy = nn.Linear(hidden, 1, bias=False)
        self.embedding = nn.Embedding(symbols, hidden)
        self.gru = nn.GRUCell(channels + hidden, hidden)
        self.classifier = nn.Linear(hidden, symbols)

    def forward(self, columns: Tensor, previous: PackedSequence) -> tuple[Tensor, Tensor]:
        """Decode with teacher forcing, spending no steps on words that have ended.

        Args:
            columns: (N, W, C), longest word first.
            previous: the symbol before each one to predict.

        Returns:
            Logits (steps, S) and attention weights (steps, W), in the order of `previous.data`.
        """
        keys, state = self._start(columns)
        states, weights = [], []
        for symbols in previous.data.split(previous.batch_sizes.tolist()):
            if (count := len(symbols)) < len(state):
                columns, keys, state = columns[:count], keys[:count], state[:count]
            state, attention = self._step(columns, keys, state, symbols)
            states.append(state)
            weights.append(attention)
        return self.classifier(torch.cat(states)).float(), torch.cat(weights)

    def greedy(self, columns: Tensor, steps: int) -> Tensor:
        """Decode a batch until every word has ended.

        Returns:
            (N, T, S) probabilities, T <= steps. A word is the best symbols before the first 0.
        """
        keys, state = self._start(columns)
        symbols = columns.new_zeros(len(columns), dtype=torch.long)
        ended = torch.zeros_like(symbols, dtype=torch.bool)
        outputs = []
        for _ in range(steps):
            state, _ = self._step(columns, keys, state, symbols)
            logits = self.classifier(state).float()
            outputs.append(logits.softmax(dim=1))
            symbols = outputs[-1].argmax(dim=1)
            ended |= symbols == 0
            if ended.all():
                break
        return torch.stack(outputs, dim=1)

    def _start(self, columns: Tensor) -> tuple[Tensor, Tensor]:
        state = torch.zeros(len(columns), self.gru.hidden_size, device=columns.device)
        return self.key(columns), state

    def _step(
        self, columns: Tensor, keys: Tensor, state: Tensor, symbols: Tensor
    ) -> tuple[Tensor, Tensor]:
        energy = self.energy(torch.tanh(keys + self.query(state)[:, None]))
        attention = energy.squeeze(2).float().softmax(dim=1)
        glimpse = torch.bmm(attention[:, None], columns).squeeze(1)
        return self.gru(torch.cat([glimpse, self.embedding(symbols)], dim=1), state), attention
