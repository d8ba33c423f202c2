<HYPOTHESES>
  <H h_id="1"><text>The Alder Town Library reopened.</text></H>
  <H h_id="3"><text>Ines Varga hired two assistants.</text></H>
  <H h_id="4"><text>The Marlow Trust paid for a new roof.</text></H>
</HYPOTHESES>
